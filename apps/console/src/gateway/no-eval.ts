import { config } from 'zod';

// zod tries `new Function` as the SDK builds its schemas, which the content security policy reports.
config({ jitless: true });
