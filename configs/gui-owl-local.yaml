# GUI-Owl-1.5-2B in this process. It needs the local extra, a download of 4 to 5 GB and, to be quick, a GPU.
model:
  name: mPLUG/GUI-Owl-1.5-2B-Instruct
