// What the browser tests may ask of a page. Nothing here changes it.

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);

const isFocused = (selector, text) =>
  document.activeElement.matches(selector) && document.activeElement.textContent.includes(text);

/** A point at which a click would hit such an element. */
const inView = (selector, text = "") => all(selector)
  .filter((found) => found.textContent.includes(text))
  .map((found) => {
    const box = found.getClientRects()[0];
    if (!box) return null;
    const point = { x: box.left + Math.min(box.width / 2, 20), y: box.top + Math.min(box.height / 2, 20) };
    return found.contains(document.elementFromPoint(point.x, point.y)) ? point : null;
  })
  .find(Boolean);

/** The texts whose contrast is below the 4.5 that WCAG asks for. */
const faintTexts = () => {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const [colour, opacity = 1] of layers) {
      Object.assign(paint, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const contrast = (found) => {
    const styles = [];
    for (let outer = found; outer; outer = outer.parentElement) styles.unshift(getComputedStyle(outer));
    const behind = styles.map((style) => [style.backgroundColor]);
    if (found.closest("g")) behind.push([getComputedStyle(found.closest("g").firstChild).fill]);
    if (found.matches(".trigger")) behind.push([getComputedStyle(found, "::before").backgroundColor]);
    const ink = styles.at(-1)[found.closest("svg") ? "fill" : "color"];
    const opacity = styles.reduce((product, style) => product * style.opacity, 1);
    const pair = [luminance(behind), luminance([...behind, [ink, opacity]])];
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  };
  const hasText = (found) => [...found.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
  return all("body *").filter((found) => hasText(found) && found.checkVisibility() && contrast(found) < 4.5)
    .map((found) => `${contrast(found).toFixed(2)} ${found.outerHTML.slice(0, 80)}`);
};

/** What makes the page, or a list on it, wider than the window. */
const tooWide = () => all("html, .page, footer section")
  .filter((found) => found.scrollWidth > found.clientWidth).map((found) => found.id || found.className || found.tagName);
