// Few projects use modules.re, and only `require` can put off the engine's start-up cost until a
// synchronous render needs it.
exports.loadEngine = () => require('re2js');
