/* ---- wear */
