<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="hook" tilewidth="16" tileheight="16" tilecount="1" columns="1">
 <image source="hook.png" width="16" height="16"/>
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,0 16,5 6,5 6,12 0,16"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
