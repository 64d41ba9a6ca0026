import { definePlugin } from '@plugdeck/core';
import * as z from 'zod';
import { greetingView } from './greeting-view.ts';

export default definePlugin({
  name: 'plugdeck-starter',
  config: z.strictObject({
    greeting: z.string().default('Hello').describe('The greeting of a call that names none.'),
  }),
  register(deck, config) {
    deck.addTool({
      name: 'greet',
      description: 'Greet a person by name. Use it when the user asks to say hello to someone.',
      effect: 'read',
      view: greetingView,
      parameters: z.object({
        name: z.string().min(1).describe('Who to greet'),
        greeting: z.string().min(1).optional().describe(`The opening. Default: ${config.greeting}`),
      }),
      execute: ({ name, greeting = config.greeting }) => `${greeting}, ${name}!`,
    });

    deck.addResource({
      name: 'default_greeting',
      uri: 'plugdeck-starter://greeting',
      description: 'The greeting that this server uses by default.',
      mimeType: 'text/plain',
      load: () => config.greeting,
    });

    deck.addPrompt({
      name: 'welcome',
      description: 'Write a welcome note for a newcomer.',
      parameters: z.object({ name: z.string().describe('Who has arrived') }),
      render: ({ name }) => `Write a short, warm note that welcomes ${name} to the team.`,
    });
  },
});
