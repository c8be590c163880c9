def load_kernels(kernels):
    import time
    for k in kernels:
        t=time.time(); c=k.is_compiled
        k.load()
        if not c: print(k.name, round(time.time()-t,1), flush=True)
