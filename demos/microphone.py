"""Microphone to features in Python: prints each retroflex, nasal and sibilant as it is spoken.

python demos/microphone.py [SECONDS]
"""

import sys

import phonoscope
from phonoscope.listening.microphone import Microphone

FEATURES = ["retroflex", "nasal", "sibilant"]
seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 10

microphone = Microphone()
stream = phonoscope.Stream(sample_rate=microphone.sample_rate)
was_on = dict.fromkeys(FEATURES, False)

with microphone:
    print(f"Listening to {microphone.device.name} for {seconds:g} s", flush=True)
    for samples in microphone.blocks():
        frames = stream.push(samples)
        for forecast in frames.forecasts:
            print(f"{forecast.time:6.2f} s  coming next: {forecast.place} {forecast.manner}")
        for feature in FEATURES:
            for time, probability in zip(frames["time"], frames[feature], strict=True):
                if probability > 0.5 and not was_on[feature]:
                    print(f"{time:6.2f} s  {feature}")
                was_on[feature] = probability > 0.5
        if len(frames) and frames["time"][-1] >= seconds:
            break
