// Who a token says that it is for. That is only for display and for telling people apart: the API is what verifies it.

export function personOf(token) {
  const payload = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
  const claims = JSON.parse(new TextDecoder().decode(Uint8Array.from(payload, (c) => c.charCodeAt(0))));
  return { sub: claims.sub, name: claims.name ?? claims.email ?? claims["cognito:username"] ?? "" };
}
