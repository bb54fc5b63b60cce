import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "/panel/",
  plugins: [react()],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  build: {
    outDir: "../internal/server/panel/dist/app",
    emptyOutDir: true,
    assetsInlineLimit: 0, // the content security policy allows no fonts in data addresses
    chunkSizeWarningLimit: 700, // React, the router and Mantine's core, which every page needs
  },
  server: { host: "127.0.0.1", proxy: { "/api": "http://127.0.0.1:8080" } },
  test: { include: ["src/**/*.test.js"] },
});
