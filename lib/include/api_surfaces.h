/* ---- surfaces */
