// Stands in bundles for the SDK's choice of runtime parts. Its Node choice loads Ajv, 300 kB, at
// start-up, and the kernel gives every SDK server a validator of its own.
export const { process } = globalThis;

export class DefaultJsonSchemaValidator {
  getValidator() {
    throw new Error('This bundle has no default JSON Schema validator. Pass one to the SDK.');
  }
}
