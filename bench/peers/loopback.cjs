// supergateway listens on every interface, and has no flag to change that.
const { Server } = require('node:http');

const listen = Reflect.get(Server.prototype, 'listen');
Server.prototype.listen = function (port, ready) {
  return listen.call(this, port, '127.0.0.1', ready);
};
