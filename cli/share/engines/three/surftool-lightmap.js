// A GLTFLoader plugin that reads MOZ_lightmap, as `surftool lightbake --texturing lightmap` writes it:
//
//     loader.register((parser) => new LightmapPlugin(parser));
import { SRGBColorSpace } from "three";

const EXTENSION = "MOZ_lightmap";

export class LightmapPlugin {
    /**
     * @param {import("three/addons/loaders/GLTFLoader.js").GLTFParser} parser
     * @param {{lightsWereBaked?: boolean}} [options] false for a bake with `model_lights: 0`,
     *     whose lights are not in its lightmap and so should shine.
     */
    constructor(parser, { lightsWereBaked = true } = {}) {
        this.name = EXTENSION;
        this.parser = parser;
        this.lightsWereBaked = lightsWereBaked;
    }

    /**
     * @param {number} index
     * @param {import("three").MeshStandardMaterialParameters} params
     * @returns {Promise<unknown>}
     */
    extendMaterialParams(index, params) {
        const named = this.parser.json.materials[index].extensions?.[EXTENSION];
        if (!named) return Promise.resolve();
        // The file holds irradiance / pi, and three.js takes a light map for irradiance.
        params.lightMapIntensity = (named.intensity ?? 1) * Math.PI;
        return this.parser.assignTexture(params, "lightMap", named, SRGBColorSpace);
    }

    /**
     * A light cannot be kept off some objects here, so those that were baked are switched off.
     * Their children stay visible.
     * @param {import("three/addons/loaders/GLTFLoader.js").GLTF} gltf
     * @returns {null}
     */
    afterRoot(gltf) {
        if (!this.lightsWereBaked || !this.parser.json.extensionsUsed?.includes(EXTENSION)) return null;
        for (const scene of gltf.scenes)
            scene.traverse((object) => {
                if (object.isLight) object.layers.disableAll();
            });
        return null;
    }
}
