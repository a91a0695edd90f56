"""What every trained network goes through: calibration, conversion to ONNX, and the check of both."""
