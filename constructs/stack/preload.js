const Module = require("module"), fs = require("fs");
const resolve = Module._resolveFilename;
Module._resolveFilename = function (...args) {
  const file = resolve.apply(this, args);
  const lazy = file.replace(/(provider-[^\\/]+[\\/]lib[\\/])index\.js$/, "$1lazy-index.js");
  return lazy !== file && fs.existsSync(lazy) ? lazy : file;
};
