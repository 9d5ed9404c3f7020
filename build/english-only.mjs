/**
 * Leaves out zod's messages in other languages. `import { z }` would bundle them all, and V8 would
 * scan and run them at every start.
 */
export const englishOnly = {
  name: 'english-only',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};
