"""How both small networks are trained and saved."""

import numpy as np
import torch


def repeatable():
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)


def descend(model, loss_of, batches, *, epochs, batches_each, decay, rate=3e-3):
    """`batches()` gives one epoch's, and `loss_of(model, batch)` the loss on one of them."""
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=decay, fused=True)
    steps = epochs * batches_each
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    for epoch in range(epochs):
        losses = []
        for batch in batches():
            optimiser.zero_grad()
            (loss := loss_of(model, batch)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", flush=True)
    return model


def export(model, path, name, example):
    """The input is called `name`, and its last axis may have any length."""
    torch.onnx.export(
        model.eval(),
        (example,),
        path,
        input_names=[name],
        dynamic_axes={name: {example.ndim - 1: "length"}},
        opset_version=17,
        dynamo=False,
    )
