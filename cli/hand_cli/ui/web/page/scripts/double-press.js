// What a first press changes lies under the second: another button, or the next move.

const SAME_SPOT_PX = 10;

let first = { x: 0, y: 0, pressed: "" };

addEventListener(
  "click",
  (click) => {
    if (!(click.target instanceof Element)) return;
    const button = click.target.closest("button");
    const pressed = button?.getAttribute("aria-label") ?? button?.textContent ?? "";
    const isSameSpot = Math.hypot(click.x - first.x, click.y - first.y) < SAME_SPOT_PX;
    const isOther = button && isSameSpot && pressed !== first.pressed;
    if (click.detail > 1 && (isOther || click.target.closest(".pile, .moves"))) {
      click.stopPropagation();
      click.preventDefault();
    } else first = { x: click.x, y: click.y, pressed };
  },
  { capture: true },
);
