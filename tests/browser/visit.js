// Uses the report as a person would, and leaves what it saw as the page's text. See report.sh.
const seen = [];
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const press = (section, label) => all('button', section).find(b => b.textContent === label).click();
window.alert = () => seen.push('a name ran as a script');
window.addEventListener('error', event => seen.push(`error: ${event.message}`));

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    if (tries > 2000) throw new Error(`gave up waiting for ${holds}`);
    await new Promise(resume => setTimeout(resume, 10));
  }
}

function countMarks(image) {
  const {naturalWidth: width, naturalHeight: height} = image;
  const pen = Object.assign(document.createElement('canvas'), {width, height}).getContext('2d');
  pen.drawImage(image, 0, 0);
  const samples = pen.getImageData(0, 0, width, height).data;
  return samples.filter((red, i) => i % 4 === 0 && red === 255 && samples[i + 1] < 64).length;
}

function redInTheMiddle(section, share) {
  Object.assign(section.querySelector('input'), {value: share}).dispatchEvent(new Event('input'));
  const canvas = section.querySelector('canvas');
  return canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[0];
}

async function visit() {
  const cards = all('nav a');
  seen.push('cards: ' + cards.map(card => card.querySelector('strong').textContent).join(' | '));
  const shown = all('nav img').filter(
    image => image.naturalWidth && image.getBoundingClientRect().bottom < innerHeight);
  seen.push(`thumbnails in the first screen: ${shown.length}`);
  seen.push(`marks round the one changed texel: ${countMarks(cards[3].querySelector('img'))}`);

  cards[1].click();
  await until(() => document.querySelector(':target canvas'));
  const section = document.elementFromPoint(innerWidth / 2, 100).closest('section');
  seen.push('a card leads to: ' + section.querySelector('h2').firstChild.textContent.trim());
  press(section, 'Largest difference');
  seen.push(`largest difference at ${section.querySelector('.scale').textContent}: ` +
            `golden ${redInTheMiddle(section, 100)}, actual ${redInTheMiddle(section, 0)}`);
  const canvas = section.querySelector('canvas'), box = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new PointerEvent('pointermove', {
    clientX: box.left + box.width / 2, clientY: box.top + box.height / 2}));
  seen.push('under the pointer: ' + section.querySelector('.readout').textContent.replace(/\s+/g, ' '));
  press(section, 'Side by side');
  seen.push(`side by side: ${all('canvas', section).length} panes`);
  press(all('section')[2], 'Copy');
  seen.push(`copied: ${getSelection()}`);
}

window.addEventListener('load', () => visit().catch(error => seen.push(String(error))).then(() => {
  document.body.textContent = ['', 'BEGIN', ...seen, 'END', ''].join('\n');
}));
