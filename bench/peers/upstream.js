// The stdio server behind every gateway. Some pass on their whole environment, PORT included.
delete process.env.PORT;
await import('./sdk2.js');
