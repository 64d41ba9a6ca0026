// The SDK's own skills extension over a folder. It reads the folder anew for each request and
// announces no change. It does not list `quiet`, and gives `live` no digests. Its prompt
// stands for a skill `pdf` that has the same description.
import { McpServer } from '@modelcontextprotocol/server';
import { SkillsExtension, skillEntry } from '@modelcontextprotocol/server/ext/skills';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2];
const pathOf = (uri) => join(folder, uri.slice('skill://'.length));

async function entry(name) {
  const files = readdirSync(join(folder, name)).map((file) => [
    file,
    readFileSync(join(folder, name, file)),
  ]);
  const skill = await skillEntry(name, Object.fromEntries(files));
  return name === 'live' ? { ...skill, resources: 'dynamic' } : skill;
}

const source = {
  list: async () => ({
    skills: await Promise.all(
      readdirSync(folder)
        .filter((name) => name !== 'quiet')
        .map(entry),
    ),
  }),
  get: async (uri) => (existsSync(pathOf(uri)) ? entry(new URL(uri).host) : undefined),
  read: async (uri) => (existsSync(pathOf(uri)) ? { bytes: readFileSync(pathOf(uri)) } : undefined),
  readDirectory: async (uri) => ({
    resources: readdirSync(pathOf(uri)).map((name) => ({ uri: `${uri}/${name}`, name })),
  }),
};

serveStdio(() => {
  const extensions = [new SkillsExtension({ source })];
  const server = new McpServer({ name: 'skills', version: '1.0.0' }, { extensions });
  server.registerTool('link', {}, () => ({
    content: [{ type: 'resource_link', name: 'notes', uri: 'skill://pdf/notes.md' }],
  }));
  server.registerPrompt('pdf', { description: 'Of a.' }, () => ({ messages: [] }));
  return server;
});
