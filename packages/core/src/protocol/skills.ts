import type { ServerContext, ServerExtension } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { getSkill, listSkills, readSkillFolder } from '../call/skills.ts';
import { SKILLS } from '../catalog/skill-folder.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Channel } from '../transport/channel.ts';
import { cacheFields, pageOf } from './lists.ts';
import { contextOf } from './request-context.ts';

const cursor = z.string().optional();
const LIST = { params: z.object({ cursor }) };
const AT_URI = { params: z.object({ uri: z.string(), cursor }) };

/**
 * The skills extension (SEP-2640), answered from the catalog. The SDK's own would serve the files
 * itself, past access rules, middleware and limits.
 */
export const skillsExtension = (kernel: Kernel, channel: Channel): ServerExtension => ({
  id: SKILLS,
  setup(extension) {
    const revision = () => extension.mcp.server.getNegotiatedProtocolVersion() ?? '';
    async function open(sdk: ServerContext) {
      const { caller } = channel.pendingOf(sdk.mcpReq.id);
      const onCancel = (stop: () => void) => channel.onCancel(sdk.mcpReq.id, stop);
      await kernel.registry.filledFor(caller);
      return contextOf(kernel, { caller, revision: revision(), onCancel }, sdk);
    }

    extension.capability({ directoryRead: true });
    extension.setRequestHandler('skills/list', LIST, async (params, sdk) => {
      const skills = listSkills(kernel, (await open(sdk)).caller);
      const { items, ...rest } = pageOf(kernel, revision(), skills, params.cursor);
      return { skills: items, ...rest };
    });
    extension.setRequestHandler('skills/get', AT_URI, async ({ uri }, sdk) => ({
      skill: await getSkill(kernel, uri, await open(sdk)),
      ...cacheFields(kernel, revision()),
    }));
    extension.setRequestHandler('resources/directory/read', AT_URI, async (params, sdk) => {
      const children = await readSkillFolder(kernel, params.uri, await open(sdk));
      const { items, ...rest } = pageOf(kernel, revision(), children, params.cursor);
      return { resources: items, ...rest };
    });
  },
});
