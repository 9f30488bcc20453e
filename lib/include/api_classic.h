/* ---- classic */
