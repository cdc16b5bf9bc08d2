// Requests to the server. A failure is thrown as an ApiError, with the fields of the reply's "error".

export class ApiError extends Error {
  constructor(status, details) {
    super(details.message);
    Object.assign(this, details, { status });
  }
}

/**
 * POST `body` as JSON, or GET without one. Gives parsed JSON, or a Blob for any other reply.
 * @param {string | URL} path
 * @param {object} [body]
 * @param {{signal?: AbortSignal, headers?: Record<string, string>, method?: string}} [options]
 */
export async function request(path, body, { signal, headers, method } = {}) {
  let response, reply;
  try {
    response = await fetch(path, {
      method: method ?? (body ? "POST" : "GET"),
      headers: { ...(body && { "Content-Type": "application/json" }), ...headers },
      body: body && JSON.stringify(body),
      signal,
    });
    const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
    reply = await (isJson ? response.json() : response.blob());
  } catch {
    signal?.throwIfAborted();
    throw new ApiError(0, { message: "The server did not answer. Check your connection, and that it is running." });
  }
  signal?.throwIfAborted();
  if (response.ok) return reply;
  throw new ApiError(response.status, reply.error ?? { message: `The server answered ${response.status}.` });
}
