// fastmcp's OpenAPI import of SPEC, calling API. It serves HTTP if there is a PORT.
import { fromOpenAPI } from 'fastmcp/openapi';

const { SPEC, API, PORT, OPERATIONS } = process.env;
const server = await fromOpenAPI({
  spec: SPEC,
  baseUrl: API,
  headers: { authorization: 'Bearer bench-token' },
  maxTools: Number(OPERATIONS),
});
await server.start(
  PORT
    ? { transportType: 'httpStream', httpStream: { host: '127.0.0.1', port: Number(PORT) } }
    : { transportType: 'stdio' },
);
