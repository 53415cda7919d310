# Python loads this file when moto or the AWS CLI starts. Both create many objects that live until they exit, and
# spend much of their time in the garbage collector unless it runs less often.
import gc

gc.set_threshold(200_000, 20, 20)
