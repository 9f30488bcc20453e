'use strict';

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// A browser holds 8 bits and premultiplies them, so a translucent texel's colour is approximate.
function texelText(image, x, y) {
  if (x >= image.naturalWidth || y >= image.naturalHeight) return '';
  const pen = Object.assign(document.createElement('canvas'), {width: 1, height: 1}).getContext('2d');
  pen.drawImage(image, -x, -y);
  const rgba = [...pen.getImageData(0, 0, 1, 1).data];
  const hex = rgba.map(value => value.toString(16).padStart(2, '0')).join('');
  return ` \u2003${image.alt} ${rgba[3] < 255 ? '\u2248' : ''}#${hex}`;
}

// The panes of one output, which share a zoom and a centre. The zoom is a power of two in device
// pixels, so that every texel is a square of one size.
class Viewer {
  constructor(section) {
    this.images = [...section.querySelectorAll('img')];
    this.pair = ['golden', 'actual'].map(role => section.querySelector('.' + role));
    this.difference = section.querySelector('.difference');
    this.focus = [Number(section.dataset.x) + 0.5, Number(section.dataset.y) + 0.5];
    this.size = ['naturalWidth', 'naturalHeight'].map(
      side => Math.max(...this.images.map(image => image[side])));
    section.classList.add('viewed');
    this.addTools(add(section, 'div', {className: 'tools'}));
    this.holder = add(section, 'div', {className: 'panes'});
    this.arrange(this.pair.every(Boolean));
    window.addEventListener('resize', () => this.draw());
  }

  addTools(tools) {
    const button = (textContent, onclick, ariaLabel = textContent) =>
      add(tools, 'button', {textContent, onclick, ariaLabel});
    this.modes = !this.pair.every(Boolean) ? [] :
      [button('Slider', () => this.arrange(true)), button('Side by side', () => this.arrange(false))];
    button('\u2212', () => this.look(this.zoom / 2, this.centre), 'Zoom out');
    this.scale = add(tools, 'span', {className: 'scale'});
    button('+', () => this.look(this.zoom * 2, this.centre), 'Zoom in');
    button('Fit', () => this.fit());
    if (this.difference) button('Largest difference', () => this.look(16, this.focus));
    this.readout = add(tools, 'span', {className: 'readout'});
  }

  arrange(sliding) {
    this.modes.forEach((button, i) => { button.ariaPressed = String(sliding === (i === 0)); });
    this.holder.replaceChildren();
    this.panes = (sliding ? [this.pair, [this.difference]] : this.images.map(image => [image]))
      .filter(images => images[0]).map(images => this.addPane(images));
    this.fit();
  }

  addPane(images) {
    const figure = add(this.holder, 'figure');
    const caption = add(figure, 'figcaption', {textContent: images[0].alt});
    const pane = {images, canvas: add(figure, 'canvas')};
    if (images[1]) {
      pane.slider = add(caption, 'input', {
        type: 'range', step: 'any', ariaLabel: 'Golden or actual', oninput: () => this.draw()});
      caption.append(images[1].alt);
    }
    pane.canvas.onpointerdown = event => pane.canvas.setPointerCapture(event.pointerId);
    pane.canvas.onpointermove = event => this.point(pane.canvas, event);
    pane.canvas.ondblclick = event => this.look(this.zoom * 2, this.texelAt(pane.canvas, event));
    return pane;
  }

  origin(canvas) {
    return [canvas.width, canvas.height].map(
      (side, i) => Math.round(side / 2 - this.centre[i] * this.zoom));
  }

  texelAt(canvas, event) {
    const origin = this.origin(canvas);
    return [event.offsetX, event.offsetY].map(
      (offset, i) => (offset * devicePixelRatio - origin[i]) / this.zoom);
  }

  point(canvas, event) {
    if (event.buttons) {
      this.look(this.zoom, [event.movementX, event.movementY].map(
        (moved, i) => this.centre[i] - moved * devicePixelRatio / this.zoom));
    }
    const [x, y] = this.texelAt(canvas, event).map(Math.floor);
    const inside = x >= 0 && y >= 0 && x < this.size[0] && y < this.size[1];
    this.readout.textContent = !inside ? '' :
      `(${x}, ${y})` + this.pair.filter(Boolean).map(image => texelText(image, x, y)).join('');
  }

  fit() {
    const {clientWidth, clientHeight} = this.panes[0].canvas;
    const room = Math.min(clientWidth / this.size[0], clientHeight / this.size[1]) * devicePixelRatio;
    this.look(2 ** Math.floor(Math.log2(room)), this.size.map(side => side / 2));
  }

  look(zoom, centre) {
    this.zoom = Math.min(Math.max(zoom, 1 / 64), 128);
    this.centre = centre.map((at, i) => Math.min(Math.max(at, 0), this.size[i]));
    this.scale.textContent = this.zoom < 1 ? `1/${1 / this.zoom}` : `${this.zoom}\u00d7`;
    this.draw();
  }

  draw() {
    for (const {images, canvas, slider} of this.panes) {
      canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
      canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
      const pen = canvas.getContext('2d');
      pen.imageSmoothingEnabled = this.zoom < 1;
      const split = slider ? Math.round(canvas.width * slider.value / 100) : canvas.width;
      images.forEach((image, i) => {
        pen.save();
        pen.beginPath();
        pen.rect(i ? split : 0, 0, i ? canvas.width : split, canvas.height);
        pen.clip();
        pen.drawImage(image, ...this.origin(canvas), image.naturalWidth * this.zoom,
                      image.naturalHeight * this.zoom);
        pen.restore();
      });
      pen.fillStyle = '#6fb1ff';
      if (slider) pen.fillRect(split - 1, 0, 1, canvas.height);
    }
  }
}

document.body.classList.add('scripted');

// The clipboard is closed to some pages, and the command is then left selected.
for (const code of document.querySelectorAll('code')) {
  const button = add(code.parentNode, 'button', {className: 'copy', textContent: 'Copy'});
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(code.textContent).then(
      () => { button.textContent = 'Copied'; }, () => {});
  };
}

// A report may hold thousands of outputs, so each gets its canvases only as it comes into view.
window.addEventListener('load', () => {
  const observer = new IntersectionObserver(entries => {
    for (const {target} of entries.filter(entry => entry.isIntersecting)) {
      observer.unobserve(target);
      new Viewer(target);
    }
  }, {rootMargin: '1000px'});
  for (const section of document.querySelectorAll('.pictured')) observer.observe(section);
});
