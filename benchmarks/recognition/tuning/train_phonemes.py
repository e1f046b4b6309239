"""Train the phoneme layer on Moonshine's frozen encoder, with the CTC loss. Needs torch, onnx."""

import random
import sys

import numpy as np
import torch
from torch import nn

from benchmarks.recognition.tuning.lessons import ROOMS, lessons
from lapel.speech.recognition.moonshine.network import WIDTH
from lapel.speech.recognition.moonshine.phoneme_layer import WEIGHTS
from lapel.speech.recognition.moonshine.pronounce import PHONEMES, pronounce

HIDDEN = 192
BATCH = 16


class Block(nn.Module):
    """Mixes each channel over five frames, then the channels of each frame."""

    def __init__(self):
        super().__init__()
        self.in_time = nn.Conv1d(HIDDEN, HIDDEN, 5, padding=2, groups=HIDDEN)
        self.in_frame = nn.Sequential(
            nn.LayerNorm(HIDDEN),
            nn.Linear(HIDDEN, 2 * HIDDEN),
            nn.ReLU(),
            nn.Linear(2 * HIDDEN, HIDDEN),
        )

    def forward(self, hidden):
        mixed = nn.functional.dropout1d(self.in_time(hidden), 0.05, self.training)
        return hidden + self.in_frame(mixed.transpose(1, 2)).transpose(1, 2)


class PhonemeLayer(nn.Module):
    """It sees 0.4 seconds, too little to learn which names are common."""

    def __init__(self):
        super().__init__()
        blocks = [Block() for _ in range(4)]
        self.body = nn.Sequential(nn.Dropout1d(0.1), nn.Conv1d(WIDTH, HIDDEN, 1), *blocks)
        self.last = nn.Sequential(nn.LayerNorm(HIDDEN), nn.Linear(HIDDEN, len(PHONEMES)))

    def forward(self, frames):
        return self.last(self.body(frames).transpose(1, 2)).transpose(1, 2).log_softmax(dim=1)


def batches(examples, rng):
    """Of similar lengths, so that little is padding."""
    ordered = sorted(examples, key=lambda example: len(example[1]) + rng.uniform(0, 6))
    starts = list(range(0, len(ordered), BATCH))
    rng.shuffle(starts)
    for start in starts:
        sounds, frames = zip(*ordered[start : start + BATCH], strict=True)
        padded = nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, frames)), batch_first=True)
        targets = torch.tensor(list(b"".join(sounds)), dtype=torch.long)
        yield padded.float().mT, targets, list(map(len, frames)), list(map(len, sounds))


def train(epochs, groups):
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    rng, model = random.Random(0), PhonemeLayer()
    examples = [(pronounce(text), frames) for group in groups for text, frames in lessons(group)]
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.1)
    for epoch in range(epochs):
        losses = []
        for frames, targets, *lengths in batches(examples, rng):
            heard = model(frames).permute(2, 0, 1)
            loss = nn.functional.ctc_loss(
                heard, targets, *lengths, reduction="sum", zero_infinity=True
            ) / max(len(targets), 50)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f} a phoneme", flush=True)
    return model


def save(model):
    torch.onnx.export(
        model.eval(),
        (torch.zeros(1, WIDTH, 50),),
        WEIGHTS,
        input_names=["frames"],
        dynamic_axes={"frames": {2: "time"}},
        opset_version=17,
        dynamo=False,
    )


if __name__ == "__main__":
    save(train(int(sys.argv[1]) if sys.argv[1:] else 3, sys.argv[2:] or ROOMS))
