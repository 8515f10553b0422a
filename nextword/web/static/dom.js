export const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing that a visitor typed is ever read as HTML.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function percent(p) {
  if (p >= 0.995) return ">99%";
  return p < 0.001 ? "<0.1%" : `${(100 * p).toFixed(p < 0.0995 ? 1 : 0)}%`;
}

// One value in the browser, for this app alone. Storage may be full or forbidden.
export function stored(storage, name) {
  const key = `nextword:${location.pathname}:${name}`;
  return {
    read() {
      try { return window[storage].getItem(key) ?? ""; } catch { return ""; }
    },
    write(value) {
      try {
        if (value) window[storage].setItem(key, value);
        else window[storage].removeItem(key);
        return true;
      } catch { return false; }
    },
  };
}
