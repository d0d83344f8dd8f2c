import { parentPort } from "node:worker_threads";

import { serve } from "./serve.js";

const receive = serve((reply) => parentPort?.postMessage(reply));
parentPort?.on("message", receive);
