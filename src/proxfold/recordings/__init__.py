"""Readers for the files of thermal cameras, and the streamed reduction of raw video."""
