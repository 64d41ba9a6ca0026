import { localServer } from '../../../tests/support/local-server.ts';

const SHOP_SPEC = `
openapi: 3.1.0
info: { title: Shop, version: '1' }
paths:
  /orders/{id}:
    get:
      operationId: getOrder
      summary: Get an order by its id
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
`;

/** An API with one operation, `getOrder`. It serves its own spec at `/openapi.yaml`. */
export const startShop = () =>
  localServer(({ url: { pathname } }, response) => {
    if (pathname === '/openapi.yaml') return response.end(SHOP_SPEC);
    response.setHeader('content-type', 'application/json');
    return response.end(`{"id":${pathname.split('/').at(-1)},"status":"shipped"}`);
  });
