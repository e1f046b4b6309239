"""AT commands on a serial port. A URC is an unsolicited result code, such as RING."""
