// node three.mjs PAGE WIDTH HEIGHT: renders each shot of shots.json as three_NAME.png.
import { readFileSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [address, width, height] = process.argv.slice(2);
const browser = await chromium.launch({
    executablePath: "/usr/bin/chromium",
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
try {
    const page = await browser.newPage();
    page.on("pageerror", (error) => console.error(error));
    page.on("console", (message) => console.error(message.text()));
    await page.goto(address, { timeout: 300000 });
    for (const shot of JSON.parse(readFileSync("shots.json"))) {
        const picture = await page.evaluate((given) => window.shoot(...given), [shot, +width, +height]);
        writeFileSync(`three_${shot.name}.png`, Buffer.from(picture.split(",")[1], "base64"));
    }
} finally {
    await browser.close();
}
