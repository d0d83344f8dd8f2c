import { serve } from "./serve.js";

const receive = serve((reply) => postMessage(reply));
onmessage = (event) => receive(event.data);
