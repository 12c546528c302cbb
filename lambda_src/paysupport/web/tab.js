// Notes that outlive a reload or the trip to the sign-in page. None is a token, and whatever was typed is sealed first.

const key = (name) => `paysupport.1.${name}`;

export function keep(name, value) {
  sessionStorage.setItem(key(name), JSON.stringify(value));
}

export const read = (name) => JSON.parse(sessionStorage.getItem(key(name)));

/** Reads it once. */
export function take(name) {
  const value = read(name);
  sessionStorage.removeItem(key(name));
  return value;
}
