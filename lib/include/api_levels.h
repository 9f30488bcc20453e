/* ---- levels */
