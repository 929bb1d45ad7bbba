// Builds the directories for production, into dist/. `make apps` runs it on a copy of this folder.
import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { buildSync } from "esbuild";

rmSync("dist", { recursive: true, force: true });
buildSync({
  entryPoints: { react: "react/main.jsx", vue: "vue/main.js" },
  outdir: "dist",
  bundle: true,
  minify: true,
  jsx: "automatic",
  // The build of Vue that compiles templates.
  alias: { vue: "vue/dist/vue.esm-bundler.js" },
  define: {
    __VUE_OPTIONS_API__: "true",
    __VUE_PROD_DEVTOOLS__: "false",
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
  },
});
execFileSync("node_modules/.bin/next", ["build", "next"], {
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  stdio: ["ignore", "ignore", "inherit"],
});
renameSync("next/out", "dist/next");
