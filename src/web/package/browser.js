// The way in for pages and bundlers.

import { fetchCode } from "./files.js";
import { platform } from "./platform.js";

export * from "./public.js";

platform.fetch = (url, init) => fetch(url, init);

platform.spawn = (onReply, onFailure) => {
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  worker.onmessage = (event) => onReply(event.data);
  worker.onerror = (event) => onFailure(new Error(event.message ?? "cannot download its script"));
  return {
    post: (message, moved) => worker.postMessage(message, moved),
    hold: () => {},
    terminate: () => worker.terminate(),
  };
};

await fetchCode();
