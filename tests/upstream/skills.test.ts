import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, run, serveGateway, withConfig } from '../support/gateway.ts';
import { bearer, keysFor } from '../support/team.ts';
import { call, front, testServer } from '../support/upstreams.ts';

/** A folder of skills, each with a `notes.md` that says whose it is. */
async function skillsOf(owner, ...names) {
  const folder = await scratchFolder();
  const write = async (path, text) => {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  };
  for (const name of names) {
    await write(`${name}/SKILL.md`, `---\nname: ${name}\ndescription: Of ${owner}.\n---\nGo.\n`);
    await write(`${name}/notes.md`, owner);
  }
  const server = { command: process.execPath, args: [testServer('skills-server.js'), folder] };
  return { folder, write, server };
}

const urisOf = async (client) =>
  (await new SkillsClient(client).list()).skills.map(({ uri }) => uri.slice(8, -9));

async function notesOf(client, path) {
  const skills = new SkillsClient(client);
  const { skill } = await skills.get(`skill://${path}/SKILL.md`);
  return Buffer.from((await skills.read(skill, 'notes.md')).bytes).toString();
}

it('relays skills that share a name, each under the rules of a profile', async () => {
  const own = await skillsOf('own', 'pdf', 'deploy');
  const a = await skillsOf('a', 'pdf', 'live', 'quiet', 'private');
  const b = await skillsOf('b', 'pdf');
  const flags = await withConfig({
    plugins: { prompts: { skills: [own.folder], builtIns: false } },
    mcpServers: { a: { ...a.server, exclude: ['skill://private/*'] }, b: b.server },
    profiles: {
      all: {},
      most: { deny: ['skill://pdf/notes.md', 'skill://quiet/*'] },
      few: { allow: ['deploy', 'skill://b/*'] },
    },
    auth: { keys: keysFor({ all: 'all', most: 'most', few: 'few' }) },
  });
  const { url } = await serveGateway([...flags, '--plugins', 'prompts,a,b']);
  const as = (key, era = 'modern') => connectClient(url, { headers: bearer(key), era });
  const [all, most, few] = await Promise.all([as('all'), as('most'), as('few', 'legacy')]);

  await expect.poll(() => urisOf(all)).toEqual(['deploy', 'pdf', 'live', 'a/pdf', 'b/pdf']);
  const paths = ['pdf', 'a/pdf', 'b/pdf', 'live', 'quiet'];
  const notes = await Promise.all(paths.map((path) => notesOf(all, path)));
  expect(notes).toEqual(['own', 'a', 'b', 'a', 'a']);
  expect(await urisOf(all)).not.toContain('quiet');
  expect((await call(all, 'b_link')).content).toMatchObject([{ uri: 'skill://b/pdf/notes.md' }]);
  for (const folder of ['skill://a/pdf', 'skill://live']) {
    const { resources } = await new SkillsClient(all).readDirectory(folder);
    expect(resources.map(({ uri }) => uri).sort()).toEqual([
      `${folder}/SKILL.md`,
      `${folder}/notes.md`,
    ]);
  }
  await expect(notesOf(all, 'private')).rejects.toThrow('No skill');

  await b.write('pdf/notes.md', 'changed');
  await expect(all.readResource({ uri: 'skill://b/pdf/notes.md' })).rejects.toThrow('digest');
  expect(await notesOf(all, 'b/pdf')).toBe('changed');

  expect(await urisOf(most)).toEqual(['deploy', 'live']);
  expect((await most.listPrompts()).prompts).toMatchObject([{ name: 'deploy' }, { name: 'b_pdf' }]);
  await expect(most.getPrompt({ name: 'pdf' })).rejects.toThrow('Unknown prompt');
  await expect(notesOf(most, 'quiet')).rejects.toThrow('No skill');
  await expect(new SkillsClient(most).readDirectory('skill://pdf')).rejects.toThrow('No folder');
  for (const uri of [
    'skill://pdf/SKILL.md',
    'b+skill://pdf/SKILL.md',
    'skill://live/../pdf/SKILL.md',
  ])
    await expect(most.readResource({ uri })).rejects.toThrow('not found');

  expect(await urisOf(few)).toEqual(['deploy', 'b/pdf']);
  expect(await notesOf(few, 'deploy')).toBe('own');
});

it('withholds a skill whose files have changed since the lock', async () => {
  const { server, write } = await skillsOf('a', 'pdf', 'deploy', 'quiet');
  const { client, flags } = await front({ a: server });
  expect(await run(['lock', ...flags])).toMatchObject({ status: 0 });
  await expect.poll(() => notesOf(client, 'quiet').catch(String)).toContain('No skill');
  expect(await notesOf(client, 'pdf')).toBe('a');

  expect((await client.listPrompts()).prompts).toHaveLength(1);

  await write('pdf/notes.md', 'changed');
  const read = () => client.readResource({ uri: 'skill://pdf/notes.md' });
  await expect(read()).rejects.toThrow('digest');
  await expect(read()).rejects.toThrow('not found');
  expect(await urisOf(client)).toEqual(['deploy']);
  expect((await client.listPrompts()).prompts).toEqual([]);

  expect((await run(['lock', ...flags])).stdout).toContain(
    'skill skill://pdf/SKILL.md has changed',
  );
  await expect.poll(() => notesOf(client, 'pdf').catch(String)).toBe('changed');
});

it("starts a caller's idle process again when it subscribes to a skill's file", async () => {
  const { server } = await skillsOf('a', 'pdf');
  const own = { ...server, isolate: true, idleSeconds: 0.1 };
  const { client, url } = await front({ own }, { era: 'legacy' });
  async function running() {
    const { parts } = await (await fetch(new URL('/console/api/status', url))).json();
    return parts.find(({ name }) => name === 'own').isolated.running;
  }
  await expect.poll(() => urisOf(client)).toEqual(['pdf']);
  await expect.poll(running).toBe(0);
  await client.subscribeResource({ uri: 'skill://pdf/notes.md' });
  await expect.poll(running).toBe(1);
});
