/* ---- draw */
