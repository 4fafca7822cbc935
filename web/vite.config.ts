import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Writes `.gz` and `.br` siblings, so that the Host never compresses on its event loop. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((file) => /\.(js|css)$/.test(file))) {
      const path = join(dir, name);
      const content = readFileSync(path);
      writeFileSync(`${path}.gz`, gzipSync(content, { level: 9 }));
      writeFileSync(`${path}.br`, brotliCompressSync(content));
    }
  },
};

export default defineConfig({
  plugins: [react(), precompress],
  build: {
    outDir: "../src/botharness/app/server/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            // React changes less often than the app, so it stays in the browser's cache through an upgrade.
            { name: "react", test: /node_modules.(react|react-dom|scheduler)[\\/]/, priority: 1 },
            // Otherwise each part that a lazy page shares with the first one is a request of its own.
            { name: "app", tags: ["$initial"] },
          ],
        },
      },
    },
  },
});
