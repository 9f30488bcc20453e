/* ---- film */
