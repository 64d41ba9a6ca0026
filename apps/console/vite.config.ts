import { defineConfig } from 'vite';

const gateway = { target: 'http://127.0.0.1:3001' };

export default defineConfig({
  // Relative addresses keep the page working behind a proxy that serves it under a path.
  base: './',
  logLevel: process.argv.includes('build') ? 'error' : 'info',
  build: {
    outDir: 'dist/assets/console',
    assetsDir: 'console',
    // The content security policy allows fonts only from the gateway.
    assetsInlineLimit: 0,
    license: { fileName: 'console/licenses.txt' },
    reportCompressedSize: false,
  },
  server: { proxy: { '/mcp': gateway, '/console/api': gateway } },
});
