/** A shared worker, unlike Web Locks or a service worker, is also there on a plain-HTTP page. */
import { serve } from "./connection";

addEventListener("connect", (event) => (event as MessageEvent).ports.forEach(serve));
