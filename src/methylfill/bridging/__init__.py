"""Differences between platforms: finding them, checking who is who, and correcting them through bridge samples."""
