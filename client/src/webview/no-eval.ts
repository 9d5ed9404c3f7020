import * as z from 'zod';

// zod tries `new Function` as it builds a schema, which the page's policy forbids. This module is
// imported before any schema.
z.config({ jitless: true });
