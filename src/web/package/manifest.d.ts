// build-web.sh generates this module.

/** Where each of the package's large files is, and its size in bytes. All are gzipped. */
export const manifest: Record<string, { url: URL; size: number }>;
