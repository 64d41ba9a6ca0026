import { add, tools } from './tools.js';

export default {
  name: 'adder',
  register(deck) {
    for (const { name, description, schema } of tools) {
      deck.addTool({ name, description, effect: 'read', parameters: schema, execute: add });
    }
  },
};
