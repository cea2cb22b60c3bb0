// Preloaded into every Node process that is measured: on exit, notes its peak resident memory.
const fs = process.getBuiltinModule('node:fs');

if (process.getBuiltinModule('node:worker_threads').isMainThread) {
  process.on('exit', () => {
    // On Linux, maxRSS begins at the size of the parent process.
    const status = process.platform === 'linux' ? fs.readFileSync('/proc/self/status', 'utf8') : '';
    const kibibytes = /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS;
    fs.appendFileSync(process.env.BENCH_MEMORY_FILE, `${kibibytes * 1024}\n`);
  });
}
