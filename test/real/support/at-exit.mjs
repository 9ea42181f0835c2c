const cleanups = new Set();

/** Runs a synchronous `cleanUp` if this process ends first. Gives a function that runs it now. */
export function atExit(cleanUp) {
  const runOnce = () => cleanups.delete(runOnce) && cleanUp();
  cleanups.add(runOnce);
  return runOnce;
}

function cleanAll() {
  for (const runOnce of [...cleanups].reverse()) runOnce();
}

/** A signal would end the process with no `finally` and no "exit" event. It still ends it. */
function onSignal(signal) {
  cleanAll();
  process.off(signal, onSignal).kill(process.pid, signal);
}

process.on("exit", cleanAll);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, onSignal);
