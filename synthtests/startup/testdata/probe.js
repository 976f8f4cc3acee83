// Loaded through the user's NODE_OPTIONS. It reports what each Node process did, which the output cannot show.
const fs = require("fs");
const bytesRead = { tarballs: 0, types: 0 };
const tarballs = new Set();
const { openSync, closeSync, readSync, readFileSync } = fs;
fs.openSync = (file, ...rest) => {
  const fd = openSync(file, ...rest);
  if (String(file).endsWith(".tgz")) tarballs.add(fd);
  return fd;
};
fs.closeSync = (fd) => (tarballs.delete(fd), closeSync(fd));
fs.readSync = (fd, ...rest) => {
  const count = readSync(fd, ...rest);
  if (tarballs.has(fd)) bytesRead.tarballs += count;
  return count;
};
fs.readFileSync = (file, ...rest) => {
  const data = readFileSync(file, ...rest);
  if (/\.jsii$|\.jsonl$/.test(file)) bytesRead.types += data.length;
  return data;
};

if (process.env.PROBE_PRINTS) {
  setImmediate(() => {
    console.log("printed by a library");
    require("child_process").execSync("cat; echo printed by a command", { stdio: "inherit" });
  });
}

if (require("worker_threads").isMainThread) {
  process.on("exit", () => {
    const report = { modules: Object.keys(require.cache), ...bytesRead };
    fs.writeFileSync(`${process.env.PROBE_DIR}/${process.pid}.json`, JSON.stringify(report));
  });
}
